"""Reading CSV files, and writing any file safely."""
