"""The measures of bench/measure, a file for each kind of subject."""
