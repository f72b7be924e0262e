import { expect, test } from 'vitest'
import { runFile } from '../../../server/contract/runs.js'
import { decide } from '../../../server/features/runs/gate/decide.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

test('stored runs get the verdict that their files get, in each margin and mode', async () => {
  const results = [
    ...Array(30).fill({ status: 'pass' }),
    { status: 'pass', checks: [{ type: 'rubric', value: 'Polite', passed: null }] },
    { status: 'pass', checks: [{ type: 'label', value: 'Shares words', passed: true }] },
    {
      status: 'pass',
      checks: [{ type: 'label', value: 'Approved', passed: true }],
      gradedBy: 'people',
    },
    { status: 'unchecked', unable: 'passes_bad' },
  ].map((result, index) => ({ caseId: `c${index}`, ...result }))
  const files = ['before', 'after'].map((name) =>
    runFile.parse({ name, datasetHash: 'h', results }),
  )
  const ids = []
  for (const file of files) ids.push((await app.api('POST', '/api/v1/runs', file)).body.id)

  for (const [rule, outcome] of [
    [{}, 'too_few'],
    [{ margin: 0.1 }, 'pass'],
    [{ mode: 'strict' }, 'pass'],
  ]) {
    const query = new URLSearchParams({ baseline: ids[0], ...rule })
    const { verdict } = (await app.api('GET', `/api/v1/runs/${ids[1]}/comparison?${query}`)).body
    expect(verdict).toEqual(decide(...files, rule))
    expect(verdict).toMatchObject({ outcome, cases: 31, unchecked: 2, ungraded: 2, unable: 1 })
  }
})
