import { expect } from '@playwright/test'

/** `expect.poll` without its backoff, which looks 350 ms too late for each of the widget's batches. */
export const poll = (read, options = {}) => expect.poll(read, { intervals: [50], ...options })
