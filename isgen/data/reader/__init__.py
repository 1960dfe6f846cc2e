"""From a file's bytes to a table: unpack, decode, split into cells, find the header, type the columns."""
