/* Which files of a link are worth planning together. */
#ifndef DRIVER_RELINK_CHOICE_H
#define DRIVER_RELINK_CHOICE_H

#include "driver/relink/linked_objects.h"

/* The cheap test: there are several objects, and a region in one is waited for. */
bool may_gain(Objects objects);
/* In the order of the link: none, or at least two. The account gets a line for each that had to be left out.
 */
Objects choose_objects(Objects taken, StringList *account);

#endif
