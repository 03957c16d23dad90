# As written for another compiler.
CC = pgcc
CFLAGS = -acc -fast -Minfo=accel -ta=tesla:cc80 -mcmodel=medium -g -Wall -Werror -DFACTOR=3 -MMD -MP

app: main.o place.o libscale.a
	$(CC) $(CFLAGS) main.o place.o -L. -lscale -o $@

libscale.a: scale.o
	$(AR) rcs $@ $^

-include $(wildcard *.d)
