import { median, rounded, timed, timesOf } from '../measure.js'

const SLOW_MS = 250
const DAY_MS = 86_400_000

function readsOf(traceId, end) {
  const daysAgo = (days) =>
    new Date(Math.ceil(end / 3_600_000) * 3_600_000 - days * DAY_MS).toISOString()
  const [week, month] = [7, 30].map(
    (days) => `from=${daysAgo(days)}&to=${daysAgo(0)}&zone=Asia/Shanghai`,
  )
  const fortnights = `before=${daysAgo(28)}/${daysAgo(14)}&after=${daysAgo(14)}/${daysAgo(0)}`
  return {
    'First 50 of the queue': '/queue?limit=50',
    'First 50 thumbs-down traces': '/traces?signal=thumb_down&limit=50',
    'Queue counts': '/queue/counts',
    Ranking: '/queue/ranking',
    'A trace to review': `/review/${traceId}`,
    'Similar items': `/review/${traceId}/similar`,
    'A trace': `/traces/${traceId}`,
    'Newest traces': '/traces',
    'Traces of a rare segment': '/traces?segment.tenant=tenant-49',
    'Search with no hit, one page': '/traces?search=zebra',
    'Trace filters': '/trace-filters',
    Labels: '/labels',
    Notes: '/labels/notes',
    'Failure rate': '/failure-rate',
    Agreement: '/team/agreement',
    Categories: '/categories',
    'Suggested groups': '/taxonomy/suggestions',
    'Taxonomy insights': '/taxonomy/insights',
    Datasets: '/datasets',
    Cases: '/datasets/main/cases',
    'Duplicate cases': '/datasets/main/duplicates',
    'Taxonomy cover': '/datasets/main/cover',
    Versions: '/datasets/main/versions',
    'Version diff': '/datasets/main/diff?from=1',
    'Dataset export': '/datasets/main/export',
    'Label export': '/labels/export',
    'Monitor overview, 7 days': `/monitor/overview?${week}`,
    'Monitor overview, 30 days': `/monitor/overview?${month}`,
    'A rate, 30 days': `/monitor/series?metric=re_ask&${month}`,
    'A rate by tenant in a channel': `/monitor/series?metric=re_ask&split=tenant&segment.channel=web&${month}`,
    'Latency by tenant': `/monitor/series?metric=latency_p95&split=tenant&${month}`,
    'Cost by tenant': `/monitor/series?metric=cost&split=tenant&${month}`,
    'Explain a change': `/monitor/explain?signal=re_ask&${fortnights}`,
    'Cost report': `/monitor/cost?${month}`,
    Topics: `/monitor/topics?${week}`,
    Experiment: '/experiments/tone',
    Retention: '/retention',
    'Widget status': '/widget/status',
    'Audit log': '/audit',
  }
}

/** The first call is cold. The median is of the others: 30, or 5 of a slow one. */
export async function timeRequests(app) {
  const { items } = await app.call('GET', '/queue?limit=1')
  const { traceId } = items[0]
  const reads = Object.entries(readsOf(traceId, app.filledAt)).map(([name, path]) => [
    name,
    'GET',
    path,
  ])
  const writes = [
    ['Classify a note', 'POST', '/taxonomy/classify', { notes: ['The policy is wrong'] }],
    ['Preview an erasure', 'POST', '/erasures/preview', { userId: 'user-1' }],
    ['Freeze a version', 'POST', '/datasets/main/versions', {}],
    ['Claim', 'POST', '/queue/claim', { annotator: 'timed' }],
    ['Save a label', 'POST', '/labels', { traceId, annotator: 'timed', verdict: 'pass' }],
  ]
  const table = {}
  for (const [name, method, path, body] of [...reads, ...writes]) {
    const send = () => app.call(method, path, body)
    const first = await timed(send)
    const others = await timesOf(first > SLOW_MS ? 5 : 30, send)
    table[name] = { 'first, ms': rounded(first), 'median, ms': rounded(median(others)) }
  }
  return table
}
