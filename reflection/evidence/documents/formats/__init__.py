"""One reader for each kind of document. Each gives blocks: headings, paragraphs and table rows."""
