/* outline.h - the structure of a document. Filings have no heading tags, so it is read from wording and emphasis. */
#pragma once

#include "workers/edgar-retriever/filing/blocks.h"

/* Drops page numbers, running heads, page breaks and contents tables, and rejoins paragraphs that a page break cut. */
void outline_drop_page_furniture(struct blocks *blocks);

/* For each block, the section that it opens ("Item 1A. Risk Factors"), or the empty string. Contents pages and
 * cross-references open none. A filing without Item headings is divided at the customary titles. */
str *outline_sections(const struct blocks *blocks);

/* True for a short paragraph that titles what follows. */
bool outline_is_heading(const struct block *block);
