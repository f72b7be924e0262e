import type { Problem } from '../contract/common.js'
import type { Assignments } from '../contract/experiments.js'
import { messageOf, type Report } from './errors.js'
import { faultOf, type Connection } from './post.js'

const REFRESH_MS = 30_000
const RETRY_MS = 5_000
/** An older copy may have missed a return to the baseline. */
const TRUSTED_MS = 5 * 60_000
const LONGEST_WAIT_MS = 300
const REQUEST_MS = 10_000

export interface Copy {
  experiments: Assignments['experiments']
  isTrusted: boolean
}

/** Use refreshes the copy, not a timer, so it holds no process open and suits serverless hosts. */
export function assignmentsCopy(connection: Connection, report: Report): () => Promise<Copy> {
  let experiments: Copy['experiments'] = []
  let fetchedAt = -Infinity
  let nextFetchAt = -Infinity
  let isAway = false
  let shortWait = Promise.resolve()

  async function refresh(): Promise<void> {
    const askedAt = Date.now()
    nextFetchAt = askedAt + REQUEST_MS
    try {
      const fetched = await fetchExperiments(connection)
      // A process that was frozen may get an old reply after a newer one.
      if (askedAt < fetchedAt) return
      experiments = fetched
      fetchedAt = askedAt
      nextFetchAt = askedAt + REFRESH_MS
      isAway = false
    } catch (error) {
      if (!isAway) report(`could not read the experiments: ${messageOf(error)}`, error)
      nextFetchAt = Date.now() + RETRY_MS
      isAway = true
    }
  }

  const isTrusted = () => Date.now() - fetchedAt < TRUSTED_MS

  return async () => {
    if (Date.now() >= nextFetchAt) shortWait = atMost(LONGEST_WAIT_MS, refresh())
    if (!isTrusted() && !isAway) await shortWait
    return { experiments, isTrusted: isTrusted() }
  }
}

function atMost(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms)
    void work.then(() => {
      clearTimeout(timer)
      resolve()
    })
  })
}

async function fetchExperiments(connection: Connection): Promise<Copy['experiments']> {
  const fault = faultOf(connection)
  if (fault) throw new Error(fault)
  const { url, secretKey, fetch } = connection
  const response = await fetch(`${url}/api/v1/assignments`, {
    headers: { authorization: `Bearer ${secretKey}` },
    signal: AbortSignal.timeout(REQUEST_MS),
  })
  const reply: Partial<Problem & Assignments> | null = await response.json().catch(() => null)
  if (response.ok && Array.isArray(reply?.experiments)) return reply.experiments
  throw new Error(
    reply?.detail ?? `HTTP ${response.status} from ${url}, with no reply of Tellback's`,
  )
}
