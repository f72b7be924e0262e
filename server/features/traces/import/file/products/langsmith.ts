import { stringify } from 'lossless-json'
import { cellOf, fieldsOf, jsonOf, listOf, type Product } from './product.js'

const TYPES: Record<string, string> = { llm: 'GENERATION', tool: 'TOOL', retriever: 'RETRIEVER' }
const WRAPPERS = ['input', 'output', 'query', 'documents']

/** Inputs and outputs are always objects, so LangSmith wraps a value that is none. */
function unwrapped(cell: string | undefined): string | undefined {
  const [only, ...others] = Object.entries(fieldsOf(jsonOf(cell)))
  if (!only || others.length > 0 || !WRAPPERS.includes(only[0])) return cell
  return cellOf(only[1]) ?? stringify(only[1])
}

/** A run holds only the sum of its feedback: for each key, a mean or the labels given. */
function scoresOf(stats: unknown): Record<string, string> {
  const scores = Object.entries(fieldsOf(stats)).map(([name, stat]) => {
    const { avg, values, comments } = fieldsOf(stat)
    const comment = listOf(comments).map(cellOf).filter(Boolean).join('\n\n') || undefined
    const labels = Object.keys(fieldsOf(values))
    const given = cellOf(avg) || labels.length === 0 ? [avg ?? null] : labels
    return [name, stringify(given.map((value) => ({ value, comment }))) ?? '']
  })
  return Object.fromEntries(scores) as Record<string, string>
}

/** A row is a run. Its `session_id` names a project, and the thread is in its metadata. */
export const langSmith: Product = {
  name: 'LangSmith',
  layout: 'langfuse_observations',
  marks: ['run_type', 'inputs'],
  fields: {
    id: 'id',
    trace_id: 'traceId',
    parent_run_id: 'parentId',
    name: 'name',
    run_type: 'type',
    start_time: 'time',
    end_time: 'endTime',
    inputs: 'question',
    outputs: 'answer',
    error: 'statusMessage',
    extra: 'metadata',
    prompt_tokens: 'metadata',
    completion_tokens: 'metadata',
    feedback_stats: 'score',
  },
  rowsOf(row, cell) {
    const { id, traceId = id, type: runType = '', question, answer, statusMessage } = row.cells
    const extra = fieldsOf(jsonOf(cell('extra')))
    const metadata = fieldsOf(extra.metadata)
    const type = TYPES[runType] ?? 'SPAN'
    const isModel = type === 'GENERATION'
    const tokens = {
      input: jsonOf(cell('prompt_tokens')),
      output: jsonOf(cell('completion_tokens')),
    }
    const cells = {
      conversation: cellOf(metadata.thread_id ?? metadata.session_id ?? metadata.conversation_id),
      user: cellOf(metadata.user_id),
      tenant: cellOf(metadata.tenant ?? metadata.tenant_id),
      environment: cellOf(metadata.environment),
      model: isModel ? cellOf(metadata.ls_model_name) : undefined,
      usage: isModel ? stringify(tokens) : undefined,
      ...row.cells,
      traceId,
      type,
      question: unwrapped(question),
      answer: unwrapped(answer),
      level: statusMessage && 'ERROR',
    }
    const { feedback_stats: stats, ...scores } = row.scores
    return [{ ...row, cells, scores: { ...scores, ...scoresOf(jsonOf(stats)) } }]
  },
}
