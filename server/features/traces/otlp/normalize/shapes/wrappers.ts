import { decoded, fieldsOf, isFields, listOf, textOf } from '../../../messages/values.js'
import type { Reading } from '../reading.js'
import { printedField } from './printed.js'

/** A Python function's arguments, without the `{args, kwargs}` that a decorator puts around them. */
export function argumentsOf(input: unknown, kind: Reading['kind']): unknown {
  const call = fieldsOf(decoded(input))
  const { args = [], kwargs = {}, ...others } = call
  const isWrapper = ('args' in call || 'kwargs' in call) && Object.keys(others).length === 0
  if (!isWrapper || !Array.isArray(args) || !isFields(kwargs)) return input
  const values: unknown[] = Object.keys(kwargs).length > 0 ? [...args, kwargs] : args
  if (values.length <= 1) return values[0]
  if (kind === 'retrieval' && args.length === 1) return { query: args[0], ...kwargs }
  // The model's own call, if it is known, replaces this list with named arguments.
  return kind === 'tool' ? values : input
}

/** The result inside LlamaIndex's `ToolOutput`, which also repeats the tool's name and input. */
export function readToolOutput(output: unknown): Pick<Reading, 'output' | 'error'> {
  if (typeof output === 'string' && output.startsWith('ToolOutput(')) {
    const text = printedField(output, 'text') ?? printedField(output, 'content') ?? output
    return { output: text, error: output.endsWith('is_error=True)') ? text : undefined }
  }
  const fields = fieldsOf(decoded(output))
  if (!('tool_name' in fields && 'raw_output' in fields)) return { output }
  const texts = listOf(fields.blocks).flatMap((block) => textOf(fieldsOf(block).text) ?? [])
  const text = texts.join('\n') || textOf(fields.content)
  // The text is what the model read, but of a dict it is only Python's print.
  const isPrinted = isFields(fields.raw_output) && text?.startsWith("{'")
  const result = text && !isPrinted ? text : fields.raw_output
  return { output: result, error: fields.is_error ? (textOf(result) ?? 'Error') : undefined }
}
