import { cpus, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import * as z from 'zod'
import { readConfig } from '../../server/platform/config.js'
import { openDatabase } from '../../server/platform/database/open.js'
import { freshDatabase, silentLog } from '../support/database.js'
import { builtServer, processKeys, startServerProcess } from '../support/server-process.js'
import { clientOf } from '../support/server.js'
import { scenarios } from './ingest-scenarios.js'
import { connections, sendLoad } from './load.js'
import { median } from './measure.js'
import { measureMlflow } from './mlflow.js'

const warmUpSeconds = 1

export async function run(args) {
  const { seconds, runs, chosen, mlflow } = readOptions(args)
  const engines = [{ name: 'embedded', url: '' }]
  const postgresqlUrl = process.env.TEST_DATABASE_URL
  if (postgresqlUrl) engines.push({ name: 'postgresql', url: postgresqlUrl })

  console.log(
    `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]}`,
  )
  console.log(`${connections} connections, ${seconds} s a run, median of ${runs}. Rows a second.`)
  const peer = mlflow && (await measureMlflow(mlflow, seconds, runs))
  if (peer) console.table({ ...peer.rates, ...peer.figures })
  const table = {}
  for (const scenario of chosen) {
    const samples = []
    // The floor and the engines take turns, so that a busy moment weighs on them alike.
    for (let round = 1; round <= runs; round++) {
      console.log(`${scenario.name}, run ${round}`)
      const floor = await measureFloor(scenario.forFloor ?? scenario, seconds)
      for (const { name, url } of engines) {
        samples.push({ name, floor, ...(await measureServer(url, scenario, seconds)) })
      }
    }
    for (const { name } of engines) {
      table[`${scenario.name}, ${name}`] = summarize(
        samples.filter((sample) => sample.name === name),
        peer?.rates[scenario.name],
      )
    }
  }
  console.table(table)
  if (Object.values(table).some(({ stored, acknowledged }) => stored !== acknowledged)) {
    throw new Error('The stored rows differ from the acknowledged ones')
  }
}

function readOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      seconds: { type: 'string', default: '5' },
      runs: { type: 'string', default: '3' },
      only: { type: 'string', multiple: true },
      /** The path of its `mlflow` command. */
      mlflow: { type: 'string' },
    },
  })
  const count = z.coerce.number().int().positive()
  const only = z
    .enum(scenarios.map(({ name }) => name))
    .array()
    .optional()
  const options = z.object({ seconds: count, runs: count, only }).parse(values)
  const chosen = scenarios.filter(({ name }) => !options.only || options.only.includes(name))
  return { ...options, chosen, mlflow: values.mlflow }
}

async function measureFloor(scenario, seconds) {
  const floor = await startServerProcess(['test/bench/floor.js'])
  try {
    await sendLoad(floor.url, scenario, warmUpSeconds)
    const { rate, failed } = await sendLoad(floor.url, scenario, seconds)
    if (failed) throw new Error(`The floor failed ${failed} requests`)
    return rate
  } finally {
    await floor.stop()
  }
}

async function measureServer(engineUrl, scenario, seconds) {
  const database = await freshDatabase(engineUrl)
  let server
  try {
    server = await startServerProcess(builtServer, database.env)
    const client = clientOf(server.url, processKeys.publicKey, processKeys.secretKey)
    await sendLoad(server.url, scenario, warmUpSeconds)
    await client.settle()
    const load = await sendLoad(server.url, scenario, seconds)
    await client.settle()
    const sustained = load.rateUntilNow()
    await server.stop()
    const stored = await countStored(database.env, scenario, load.acknowledged)
    return { committed: load.rate, sustained, failed: load.failed, acknowledged: load.rows, stored }
  } finally {
    await server?.stop()
    await database.remove()
  }
}

/** Counts only rows of acknowledged requests: those cut off when a run ends may be stored too. */
async function countStored(env, scenario, acknowledged) {
  const database = await openDatabase(readConfig(env), silentLog)
  const count = `
    SELECT count(*)::int FROM (${scenario.storedIds}) stored
    WHERE split_part(id, '-', 1)::int = ANY ($1::int[])`
  const { rows } = await database.pool.query(count, [acknowledged]).finally(() => database.close())
  return rows[0].count
}

function summarize(samples, peerRate) {
  const total = (field) => samples.reduce((sum, sample) => sum + sample[field], 0)
  const middle = (field) => Math.round(median(samples.map((sample) => sample[field])))
  const ofFloor = median(samples.map(({ sustained, floor }) => sustained / floor))
  return {
    floor: middle('floor'),
    committed: middle('committed'),
    sustained: middle('sustained'),
    'sustained / floor': Number(ofFloor.toFixed(2)),
    ...(peerRate && { 'sustained / MLflow': Math.round(middle('sustained') / peerRate) }),
    'not 200': total('failed'),
    acknowledged: total('acknowledged'),
    stored: total('stored'),
  }
}
