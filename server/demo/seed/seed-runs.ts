import type { CasePage, Check, ImportedCase } from '../../contract/cases.js'
import type { DatasetVersion } from '../../contract/dataset-versions.js'
import { DAY_MS } from '../../platform/clock.js'
import { seededRandom } from '../../platform/random.js'
import { questionOf, runCases } from '../../features/runs/index.js'
import type { Api } from '../api.js'
import { fill, inventDetails, replyTo, SCRIPTS } from '../assistant.js'
import { EVERYDAY_TOPIC_NAMES, TOPICS, type Script, type TopicName } from '../script/topics.js'

const DATASET = '/datasets/shop-basics'

const RELEASES = [
  { name: 'As released', promptVersion: 'v13', fixed: false, daysAgo: 1 },
  { name: 'Keep to the help pages', promptVersion: 'v14', fixed: true, daysAgo: 0 },
]

/** The assistant must look in the right place, and must not repeat the topic's known mistake. */
function checksOf(script: Script, topic: TopicName): Check[] {
  const { source } = TOPICS[topic]
  const lookUp: Check = {
    type: 'tool_called',
    value: 'tool' in source ? source.tool : 'search_help',
  }
  const phrases = script.topics[topic].fault?.answer.split(/\{\w+\}|[.,!。，！]/) ?? []
  const [longest] = phrases.toSorted((one, other) => other.length - one.length)
  const mistake = (phrases.find((phrase) => /\d/.test(phrase)) ?? longest)?.trim()
  return mistake ? [lookUp, { type: 'not_contains', value: mistake }] : [lookUp]
}

function inventCases([language, script]: [string, Script]): ImportedCase[] {
  const random = seededRandom(1)
  return EVERYDAY_TOPIC_NAMES.flatMap((topic) => {
    const category = TOPICS[topic].fault?.category
    const { questions, answers } = script.topics[topic]
    const details = inventDetails(script, random)
    return questions.map((question) => ({
      input: [{ role: 'user', content: fill(question, details) }],
      verdict: 'pass',
      answer: fill(random.pick(answers), details),
      checks: checksOf(script, topic),
      critical: topic === 'refund',
      categories: category ? [{ name: category }] : [],
      segments: { language },
    }))
  })
}

/** Runs the script's questions through the assistant, before its fix and after. */
export async function seedRuns(api: Api, now: number): Promise<void> {
  await api('POST', `${DATASET}/cases/import`, {
    cases: Object.entries(SCRIPTS).flatMap(inventCases),
  })
  const { hash } = await api<DatasetVersion>('POST', `${DATASET}/versions`, {})
  const { cases } = await api<CasePage>('GET', `${DATASET}/cases?limit=500`)

  for (const { fixed, daysAgo, ...pins } of RELEASES) {
    const results = await runCases(cases, {
      async call(evalCase) {
        const script = evalCase.segments.language === 'zh' ? SCRIPTS.zh : SCRIPTS.en
        const { output, steps } = replyTo(questionOf(evalCase), script, seededRandom(1), fixed)
        return { text: output, toolCalls: steps.map(({ name }) => ({ name, arguments: null })) }
      },
      concurrency: 1,
      retries: 0,
      repeats: 1,
      timeoutMs: 1000,
    })
    const startedAt = new Date(now - daysAgo * DAY_MS).toISOString()
    await api('POST', '/runs', {
      ...pins,
      datasetHash: hash,
      model: 'scripted-small',
      startedAt,
      results,
    })
  }
}
