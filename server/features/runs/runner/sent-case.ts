import type { Case } from '../../../contract/cases.js'
import { TEMPLATE_FIELD, type SentField } from '../../../contract/targets.js'
import { lastQuestion } from '../../../platform/text/last-question.js'

export function questionOf({ input }: Pick<Case, 'input'>): string {
  return lastQuestion(input) ?? ''
}

export function sentCase(evalCase: Case): Record<SentField, unknown> {
  const { id, input, rootInput, tools, toolResults, documents, segments } = evalCase
  const asked = input.findLastIndex(({ role }) => role === 'user')
  const history = input.filter(({ role }, index) => index < asked && role !== 'system')
  const question = questionOf(evalCase)
  return {
    id,
    question,
    messages: input,
    history,
    prompt: evalCase.prompt,
    rootInput,
    tools,
    toolResults,
    documents,
    segments,
  }
}

/** Fills each string once, so that a case's own text is never read as a template. */
export function fillTemplate(template: unknown, fields: Record<string, unknown>): unknown {
  if (Array.isArray(template)) return template.map((item) => fillTemplate(item, fields))
  if (typeof template === 'object' && template !== null) {
    const entries = Object.entries(template)
    return Object.fromEntries(entries.map(([key, value]) => [key, fillTemplate(value, fields)]))
  }
  if (typeof template !== 'string') return template

  const [[whole, name = ''] = []] = template.matchAll(TEMPLATE_FIELD)
  if (whole === template) return fields[name]
  return template.replace(TEMPLATE_FIELD, (_whole, field: string) => {
    const value = fields[field] ?? ''
    return typeof value === 'string' ? value : JSON.stringify(value)
  })
}
