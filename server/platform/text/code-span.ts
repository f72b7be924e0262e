/** Markdown code: a fenced block, even one that is cut off, or an inline span. */
export const CODE_SPAN = /```[^]*?(?:```|$)|`[^`\n]*`/g
