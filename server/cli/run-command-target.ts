import { execFile, type ExecFileException } from 'node:child_process'
import {
  hideSecrets,
  LONGEST_REPLY,
  TargetError,
  type CallTarget,
} from '../features/runs/runner/call-target.js'
import { readReply } from '../features/runs/runner/read-reply.js'
import { sentCase } from '../features/runs/runner/sent-case.js'
import type { CommandTarget, RunConfig } from './run-config.js'

const EXCERPT_LENGTH = 300

/** No shell is involved, and the case reaches the program only on its standard input. */
export function commandCaller(
  target: CommandTarget,
  { folder, secrets }: RunConfig,
  variables: Record<string, string>,
): CallTarget {
  const [program, ...args] = target.command
  const options = { cwd: folder, maxBuffer: LONGEST_REPLY, env: { ...process.env, ...variables } }

  function failure({ code, signal }: ExecFileException, stderr: string): TargetError {
    if (typeof code === 'string') return new TargetError(`Cannot run ${program} (${code}).`)
    const lastWords = hideSecrets(stderr, secrets).trim().slice(-EXCERPT_LENGTH)
    return new TargetError(`${program} ended with ${code ?? signal}. ${lastWords}`.trim())
  }

  return async (evalCase, signal) => {
    const printed = await new Promise<string>((resolve, reject) => {
      const child = execFile(program, args, { ...options, signal }, (error, stdout, stderr) =>
        error ? reject(failure(error, stderr)) : resolve(stdout),
      )
      // A program may end without reading its input. Its exit code tells how it went.
      child.stdin?.on('error', () => {}).end(`${JSON.stringify(sentCase(evalCase))}\n`)
      // An abort sends only SIGTERM, which a stuck program may ignore.
      signal.addEventListener('abort', () => child.kill('SIGKILL'), { once: true })
    })
    return readReply(printed.trimEnd(), target)
  }
}
