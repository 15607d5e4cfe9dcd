"""The characters with which a prose finder overwrites all that is not prose.

Masked text is as long as its original, so offsets carry over. Whatever is left unmasked is prose.
"""

CODE = "\x01"  # stands in a sentence like a word: inline code, maths, a citation
LINK = "\x02"  # a URL, path or address that stands in a sentence
HEADING = "\x03"  # the marker that opens a heading
ITEM = "\x04"  # the marker that opens a list item
BREAK = "\x05"  # ends the paragraph: a code block, front matter, a table's cell border
GAP = "\x06"  # markup that a sentence runs through: a comment marker, a tag, a link's target
