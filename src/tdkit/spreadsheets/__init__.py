"""CSV and .xlsx files, as staff's spreadsheets save and open them."""
