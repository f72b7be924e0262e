/**
 * JSON texts travel as the lines of one parameter. In an array or in more JSON, both sides would
 * escape and parse each of them again, which costs more than storing it.
 */
export const asLines = (texts: string[]) => texts.join('\n')

/** SQL for the rows of such a parameter. */
export const linesOf = (parameter: string) => `unnest(string_to_array(${parameter}, E'\\n'))`
