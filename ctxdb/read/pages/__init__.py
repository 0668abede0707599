"""Printed pages to paragraphs: their lines in reading order, their margins, and how the lines run on."""
