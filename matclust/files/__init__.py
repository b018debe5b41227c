"""Text, Excel, MAT and SPSS files to one `Table` record, and back."""
