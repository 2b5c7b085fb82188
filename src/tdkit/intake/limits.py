"""How much intake accepts. Each is well above what a real class brings; docs/platforms.md lists them."""

MB = 1 << 20

NOTEBOOK_BYTES = 256 * MB
"""All the notebooks of one attempt together."""
NOTEBOOKS = 50

EXTRA_FILE_BYTES = 16 * MB
EXTRA_BYTES = 64 * MB
EXTRA_FILES = 200

ZIP_DEPTH = 3
ZIPS = 20
ZIP_BYTES = 512 * MB
"""What one attempt's zips may take up when they must be copied out of another zip."""
ZIP_ENTRIES = 200_000
ZIP_INDEX_BYTES = 48 * MB

FOLDER_DEPTH = 32
LISTING_BYTES = 64 * MB
"""A platform's own description of a download: a receipt, or Gradescope's metadata."""
