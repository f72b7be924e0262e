// JavaScript, checked by tsc: no test runner's TypeScript loader reaches into a worker thread.
import fs from 'node:fs'
import { constants } from 'node:os'
import { join } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite } from '@electric-sql/pglite'

const port = /** @type {import('node:worker_threads').MessagePort} */ (parentPort)
const { folder, setup, syncCount } = /** @type {import('./thread.js').WorkerData} */ (workerData)

const DISK_FULL = constants.errno.ENOSPC

const settings = [
  'fsync=on',
  'wal_sync_method=fsync',
  'max_wal_size=512MB',
  // All of it is resident from the start. The operating system caches the rest.
  'shared_buffers=96MB',
  // ANALYZE holds the only connection, for a time in proportion to this.
  'default_statistics_target=25',
]

// PGlite can hang after a failed write. A new thread recovers from the log once there is room.
fs.writeSync = new Proxy(fs.writeSync, {
  apply(write, receiver, parameters) {
    try {
      return Reflect.apply(write, receiver, parameters)
    } catch (error) {
      // In a worker, this ends the thread alone.
      if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENOSPC') process.exit(DISK_FULL)
      throw error
    }
  },
})

// A full disk leaves this empty, which would stop every start. Our own lock guards the folder.
fs.rmSync(join(folder, 'postmaster.pid'), { force: true })

const database = await PGlite.create({
  dataDir: folder,
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
    ...settings.flatMap((setting) => ['-c', setting]),
  ],
})

// PGlite's file system ignores fsync, so commits would only reach the operating system's cache.
const { NODEFS } = /** @type {import('./thread.js').FileSystemModule} */ (
  /** @type {unknown} */ (database.Module)
)
NODEFS.stream_ops.fsync = ({ nfd }) => {
  if (nfd === undefined) return 0
  fs.fdatasyncSync(nfd)
  Atomics.add(syncCount, 0, 1)
  return 0
}

/** How an error message starts when the write-ahead log cannot be written. No text holds a NUL. */
const panicSeverity = Buffer.from('SPANIC\0VPANIC\0')

/** @param {import('./thread.js').Request} request */
async function handle(request) {
  switch (request.kind) {
    case 'connect':
      // There is one session, and its last client may have left anything in it.
      await database.exec('ROLLBACK')
      await database.exec('DISCARD ALL')
      return
    case 'send': {
      // As a stream, the reply is not parsed here as well. PGlite reuses each piece's memory.
      /** @type {Uint8Array[]} */
      const pieces = []
      await database.execProtocolRawStream(request.bytes, {
        onRawData: (piece) => pieces.push(piece.slice()),
      })
      const bytes = new Uint8Array(Buffer.concat(pieces))
      const panicked = Buffer.from(bytes.buffer).includes(panicSeverity)
      port.postMessage({ connection: request.connection, bytes }, [bytes.buffer])
      // PGlite would carry on with half-changed memory. A new thread recovers from the log.
      if (panicked) throw new Error('The engine cannot go on. Its disk may be full.')
      return
    }
    case 'close':
      await database.close()
      port.close()
  }
}

for (const statement of setup) await database.exec(statement)

let turn = Promise.resolve()
port.on('message', (/** @type {import('./thread.js').Request} */ request) => {
  turn = turn.then(() => handle(request))
})
port.postMessage('ready')
