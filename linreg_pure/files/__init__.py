"""Reading CSV files, and writing any file safely.

`reading` has the public functions. A file passes through these steps:

1. `sheet` opens it. `delimiter` and `header` find its layout, as far as the `dialect` leaves that
   open, and `splitting` cuts its lines into chunks of text cells.
2. `selection` holds the columns that are used. A `column_reader` for each turns cells into
   `values`, by `parse_numbers` and `parse_dates`.
3. `sieve` leaves out the rows that are not data, such as `total_rows`, and keeps an `account`.
4. `dataset` hands the other rows to a model.

`rewriting` turns rows back into CSV, and `writing` replaces a file without risk to the old one.
"""
