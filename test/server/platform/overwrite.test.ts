import { expect, test } from 'vitest'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const send = (method, path, body?) => app.api(method, `/api/v1/${path}`, body)

test('edits of different fields both survive, and one of the same field is refused', async () => {
  const edit = (body) => send('PATCH', 'settings/alerts', body)
  const { minimumVolume, language } = (await send('GET', 'settings/alerts')).body
  await edit({ minimumVolume: 77, was: { minimumVolume } })
  const other = await edit({ language: 'zh', was: { language } })
  expect(other.body).toMatchObject({ minimumVolume: 77, language: 'zh' })

  const late = await edit({ minimumVolume: 88, enabled: false, was: { minimumVolume } })
  expect(late.status).toBe(409)
  expect(late.body).toMatchObject({ code: 'edit_conflict', current: { minimumVolume: 77 } })
  expect((await send('GET', 'settings/alerts')).body).toEqual(other.body)

  expect((await edit({ minimumVolume: 77, was: { minimumVolume } })).status).toBe(200)
  expect((await edit({ minimumVolume: 99 })).body.minimumVolume).toBe(99)
  expect((await edit({ minimumVolume: 99, was: 5 })).status).toBe(400)
})

async function expectOneWinner(edit) {
  const replies = await Promise.all([1, 2, 3, 4, 5, 6].map(edit))
  expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([
    200, 409, 409, 409, 409, 409,
  ])
}

test('of simultaneous edits from one start, exactly one is saved', async () => {
  await expectOneWinner((n) =>
    send('PATCH', 'settings/review', { guidelines: `Rule ${n}`, was: { guidelines: '' } }),
  )
  const { origins } = (await send('GET', 'project')).body
  await expectOneWinner((n) =>
    send('PATCH', 'project', { origins: [`https://${n}.example.com`], was: { origins } }),
  )
  const { id } = (await send('POST', 'queues', { name: 'Refunds', filter: {} })).body
  await expectOneWinner((n) =>
    send('PATCH', `queues/${id}`, { name: `Queue ${n}`, was: { name: 'Refunds' } }),
  )
  const cases = [{ input: [{ role: 'user', content: 'Can I return it?' }] }]
  await send('POST', 'datasets/returns/cases/import', { cases })
  const [{ id: caseId, note }] = (await send('GET', 'datasets/returns/cases')).body.cases
  await expectOneWinner((n) =>
    send('PATCH', `datasets/returns/cases/${caseId}`, { note: `Note ${n}`, was: { note } }),
  )
  await expectOneWinner((weekday) =>
    send('PUT', 'datasets/returns/schedule', { schedule: { weekday }, was: { schedule: null } }),
  )
  const rule = (verdict) =>
    send('PUT', 'datasets/returns/rule', { rule: { verdict }, was: { rule: null } })
  expect([(await rule('fail')).status, (await rule('pass')).status]).toEqual([200, 409])
  const price = { model: 'small', from: null, output: 1 }
  await expectOneWinner((input) =>
    send('PUT', 'monitor/prices', { ...price, input, was: { input: null } }),
  )
})
