import type { Step } from '../../../contract/traces.js'
import type { Models } from '../../../platform/database/types.js'
import { readHistories, type PinnedTrace } from '../../traces/index.js'
import { clip } from '../../../platform/text/clip.js'

const MOST_SOURCES = 60
const MOST_EARLIER_MESSAGES = 6

function sourcesOf(steps: Step[]): { from: string; text: string }[] {
  return steps.flatMap(({ kind, name, documents = [], output, error }) => {
    const texts = documents.flatMap(({ content }) => content || [])
    const result = (kind === 'tool' || kind === 'retrieval') && (output || error)
    if (texts.length === 0 && result) texts.push(result)
    return texts.map((text) => ({ from: clip(name, 80), text }))
  })
}

/** SQL that is true of a `trace` for which `sourcesOf` finds something. */
export const HAS_SOURCES = `trace.steps @? '$[*] ? (@.documents[*].content != ""
  || (@.kind == "tool" || @.kind == "retrieval") && (@.output != "" || @.error != ""))'`

/** Short sources stay whole, and the long ones share what is left. */
function fitSources(steps: Step[], room: number) {
  const all = sourcesOf(steps)
  const sources = all.slice(-MOST_SOURCES)
  const shortestFirst = sources.toSorted((first, second) => first.text.length - second.text.length)
  let left = room
  for (const [index, source] of shortestFirst.entries()) {
    const most = Math.floor(left / (sources.length - index))
    left -= Math.min(source.text.length, most)
    source.text = clip(source.text, most)
  }
  return { sources, sourcesCut: all.length - sources.length || undefined }
}

/** What the model is shown of a trace: about `room` characters at most. */
export async function traceData(models: Models, trace: PinnedTrace, room: number) {
  const chains = await readHistories(models, [trace.systemKey, trace.historyKey])
  const history = chains.get(trace.historyKey ?? '') ?? trace.earlierTurns
  const tenth = room / 10
  return {
    systemPrompt: clip(chains.get(trace.systemKey ?? '')?.[0]?.content ?? '', tenth),
    earlier: history.slice(-MOST_EARLIER_MESSAGES).map(({ role, content }) => ({
      role,
      content: clip(content, tenth / MOST_EARLIER_MESSAGES),
    })),
    question: clip(trace.question ?? '', tenth),
    ...fitSources(trace.steps, 5 * tenth),
    answer: clip(trace.answer ?? '', 2 * tenth),
  }
}
