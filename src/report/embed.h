// Puts a file into the library, as a C string.
#ifndef FARSTEP_REPORT_EMBED_H_
#define FARSTEP_REPORT_EMBED_H_

// The assembler reads megabytes at once, where the compiler would take many seconds.
#define FARSTEP_EMBED(symbol, path)                                              \
  asm(".pushsection .rodata\n.global " #symbol "\n.hidden " #symbol "\n" #symbol \
      ":"                                                                        \
      "\n.incbin \"" path "\"\n.byte 0\n.popsection")

#endif  // FARSTEP_REPORT_EMBED_H_
