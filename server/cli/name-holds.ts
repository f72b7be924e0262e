import { casePage, type CaseView, type Hold } from '../contract/cases.js'
import { cut } from '../platform/text/cut.js'
import { lastQuestion } from '../platform/text/last-question.js'
import { callServer } from './client.js'

const MOST_NAMED = 20
const QUESTION_START = 60

const REASONS: Record<Hold, string> = {
  withdrawn: 'its label was withdrawn',
  waiting: 'its label waits for a second opinion',
  disputed: 'annotators disagree',
  unmatched: "its judgment no longer meets the dataset's rule",
  edited: 'its new judgment conflicts with an edit',
  checks: 'its new judgment conflicts with its checks',
}

/**
 * Names the cases on hold on standard error: those that the working set leaves out or, given the ids
 * of a version's cases, those that the version still has.
 */
export async function nameHolds(dataset: string, frozenIds?: Set<string>): Promise<void> {
  const lines: string[] = []
  let count = 0
  for await (const one of casesOnHold(dataset)) {
    if (!one.hold || (frozenIds && !frozenIds.has(one.id))) continue
    count += 1
    const question = JSON.stringify(cut(lastQuestion(one.input) ?? '', QUESTION_START))
    if (count <= MOST_NAMED) lines.push(`  ${one.id} ${question}: ${REASONS[one.hold]}`)
  }
  if (count === 0) return
  if (count > MOST_NAMED) lines.push(`  and ${count - MOST_NAMED} more`)
  const cases = count === 1 ? '1 case that is' : `${count} cases that are`
  const heading = frozenIds
    ? `This version still has ${cases} now on hold. Freeze a new one to leave them out.`
    : `Left out ${cases} on hold. Resolve them on the Datasets page.`
  console.error([heading, ...lines].join('\n'))
}

async function* casesOnHold(dataset: string): AsyncIterable<CaseView> {
  const query = new URLSearchParams({ onHold: 'true' })
  for (;;) {
    const path = `/api/v1/datasets/${encodeURIComponent(dataset)}/cases?${query}`
    const { cases, nextCursor } = casePage.parse(await (await callServer('GET', path)).json())
    yield* cases
    if (!nextCursor) return
    query.set('cursor', nextCursor)
  }
}
