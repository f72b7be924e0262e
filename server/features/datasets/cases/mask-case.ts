import type { CaseContent } from '../../../contract/cases.js'
import { maskStrings, type Screen } from '../../traces/index.js'

/**
 * Masks what a person or a file adds to a case. Words that it already `held` stay, so that saving
 * it unchanged is no edit. Exact checks stay too: a live answer never says a placeholder.
 */
export function maskCase(content: CaseContent, screen: Screen, held?: unknown): CaseContent {
  const known = new Set<string>()
  maskStrings(held, (text) => {
    known.add(text)
    return text
  })
  const mask = (text: string) => (known.has(text) ? text : screen.mask(text))

  const { origin, categories, checks, grades } = content
  const masked = { ...maskStrings(content, mask), origin, categories }
  masked.checks = checks.map((check) =>
    check.type === 'rubric' ? { ...check, value: mask(check.value) } : check,
  )
  if (grades) masked.grades = grades.map((grade) => ({ ...maskStrings(grade, mask), by: grade.by }))
  return masked
}
