find_library(CSV_LIBRARY csv REQUIRED)

farstep_library(io
  SOURCES arrays.cc assemble.cc cells.cc clock.cc csv.cc csv_fields.cc csv_layout.cc episodes.cc
          load.cc messages.cc names.cc obvious.cc paths.cc read_log.cc resample.cc segments.cc
          selection.cc table.cc text_records.cc topics.cc
  USES base
  PRIVATE ${CSV_LIBRARY} ZLIB::ZLIB)
