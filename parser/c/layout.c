/* Where members lie, by the System V ABI and gcc's rules for `packed`, `aligned` and #pragma pack. */
#include "parser/c/declarations.h"

enum { BYTE_BITS = 8 };

typedef __int128 Bits; /* an object's size in bits does not fit in 64 */

static Bits round_up(Bits value, Bits multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static bool is_packed(const Tag *tag, const Member *member)
{
    return find_attribute(tag->attributes, "packed") || find_attribute(member->attributes, "packed");
}

static int capped(const Tag *tag, int alignment)
{
    return tag->pack && alignment > tag->pack ? tag->pack : alignment;
}

int member_alignment(const Tag *tag, const Member *member)
{
    /* Under #pragma pack, `packed` no longer lowers the alignment that a bit-field gives its record. */
    int alignment =
        is_packed(tag, member) && !(member->is_bit_field && tag->pack) ? 1 : type_alignment(member->type);
    return capped(tag, member->alignment > alignment ? member->alignment : alignment);
}

/* Returns its first bit. */
static Bits place_bit_field(const Tag *tag, Member *member, Bits next)
{
    Bits unit = (Bits)type_alignment(member->type) * BYTE_BITS;
    bool is_loose = is_packed(tag, member) || tag->pack;
    if (member->alignment)
        next = round_up(next, (Bits)capped(tag, member->alignment) * BYTE_BITS);
    bool straddles =
        round_up((next % unit) + member->bit_width, unit) > (Bits)type_size(member->type) * BYTE_BITS;
    if (member->bit_width == 0 || (straddles && !is_loose))
        next = round_up(next, unit);
    member->bit_offset = (int)(next % (is_loose ? BYTE_BITS : unit));
    return next;
}

static bool aligns_record(const Member *member)
{
#ifdef __aarch64__
    (void)member;
    return true;
#else
    return !member->is_bit_field || member->name;
#endif
}

bool lay_out(Tag *tag, int requested_alignment)
{
    Bits end = 0;
    tag->alignment = requested_alignment ? requested_alignment : 1;
    list_each (member, tag->members) {
        int alignment = member_alignment(tag, member);
        Bits next = tag->kind == TYPE_UNION ? 0 : end;
        next = member->is_bit_field ? place_bit_field(tag, member, next)
                                    : round_up(next, (Bits)alignment * BYTE_BITS);
        member->offset = (int64_t)((next - member->bit_offset) / BYTE_BITS);
        next += member->is_bit_field ? member->bit_width : (Bits)type_size(member->type) * BYTE_BITS;
        end = next > end ? next : end;
        if (alignment > tag->alignment && aligns_record(member))
            tag->alignment = alignment;
    }
    Bits size = round_up(end, (Bits)tag->alignment * BYTE_BITS) / BYTE_BITS;
    tag->size = size <= INT64_MAX ? (int64_t)size : 0;
    return size <= INT64_MAX;
}
