"""Read the files that people really have.

`source` turns a file into a `Grid` of text cells, by way of `delimited`, `spaced` or `sheets`.
`body` finds the table between titles and footnotes, and `numbers` reads its values. `table` makes
a frame of it. For dissimilarities, `pairs` or `matrix` (with `margins` and `matching`) makes a
square of it, and `halves` takes one value for each pair.
"""
