"""Reading CSV files, and writing any file safely.

The reader has one rule: a guess may lead to a refusal, and never to a different result. What is
certain is read, and named if it is left out or converted. What is doubtful is refused, with a flag
for each reading. All else is data. `reading` has the public functions. A file takes these steps:

1. `sheet` opens its `source`. `delimiter` and `header` find its layout, as far as the `dialect`
   leaves that open, and `splitting` cuts its lines into chunks of text cells.
2. `selection` holds the columns that are used. `column_types` has the rules for their types, and
   `date_style` and `clock` those for dates and times. A `column_reader` for each turns cells into
   `values`, by `parse_numbers` and `parse_dates`.
3. `sieve` leaves out the rows that are not data, by the rules in `total_rows` and `second_tables`,
   and keeps an `account`.
4. `dataset` hands the other rows to a model.

`rewriting` turns rows back into CSV, and `writing` replaces a file without risk to the old one.
"""
