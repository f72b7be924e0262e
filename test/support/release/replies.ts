const PATHS = `project members invitations project/signing-secret settings/review settings/retention
  settings/judges traces?limit=40 traces/plain traces/expired traces/varied traces/chat.2/turns
  traces/${'ab'.repeat(16)}/spans queues queue/questions queue/counts labels?limit=100
  labels/disagreements team/agreement failure-rate categories
  categories?archived=true taxonomy/versions taxonomy/export taxonomy/insights datasets
  datasets/refunds/cases datasets/refunds/cases?retired=true datasets/by-rule/cases
  datasets/by-category/cases datasets/refunds/versions datasets/refunds/diff?from=1&to=2
  datasets/refunds/export?version=1 datasets/refunds/export?version=2 runs runs?kind=canary
  runs/1/results judges canary canary/runs model/endpoint monitor/prices monitor/incidents
  monitor/webhook experiments experiments/tone langfuse`.split(/\s+/)

/** The release's replies by path. */
export async function recordReplies(call) {
  const replies = {}
  for (const path of PATHS) replies[path] = await call('GET', path)
  const revisions = replies['labels?limit=100'].labels.map(({ id }) => `labels/${id}/revisions`)
  for (const path of revisions) replies[path] = await call('GET', path)
  return replies
}
