import { defineConfig } from 'vitest/config'

const postgresqlUrl = process.env.TEST_DATABASE_URL

function project(name: string, databaseUrl: string, exclude: string) {
  return {
    test: {
      name,
      include: ['test/server/**/*.test.ts'],
      exclude: [exclude],
      env: { TEST_DATABASE_URL: databaseUrl },
      // Loading the server's modules afresh for each file would take as long as the tests do.
      isolate: false,
      testTimeout: 60_000,
      hookTimeout: 120_000,
    },
  }
}

const projects = [project('embedded', '', '**/*.postgresql.test.ts')]
if (postgresqlUrl) projects.push(project('postgresql', postgresqlUrl, '**/*.embedded.test.ts'))

export default defineConfig({ test: { projects, maxWorkers: 2 } })
