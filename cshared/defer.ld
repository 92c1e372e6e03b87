/* Takes the Go runtime's start out of .init_array, so that start.c can call it when it is needed. */
SECTIONS {
  .go_init : { HIDDEN(go_init_begin = .); KEEP(*go.o(.init_array)) HIDDEN(go_init_end = .); }
} INSERT BEFORE .init_array;

ASSERT(go_init_end - go_init_begin == 8, "defer.ld did not find the Go runtime's entry in go.o")
