"""The file functions, and their readers and writers of text, Excel, MAT and SPSS files."""
