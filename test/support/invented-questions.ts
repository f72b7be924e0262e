const letters = (number) => number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])

/** Each question has four words of its topic's twelve, among six that any topic may use. */
export function inventQuestions(random, count, topicOf, weightOf = () => 1) {
  const word = (vocabulary, size) =>
    letters(5000 + 977 * (vocabulary * 300 + random.between(1, size)))
  return Array.from({ length: count }, () => {
    const topic = topicOf()
    const words = Array.from({ length: 10 }, (_, at) =>
      at < 4 ? word(topic + 1, 12) : word(0, 200),
    )
    const rank = random.between(0, 2 ** 30)
    return { key: `${topic}:${rank}`, text: words.join(' '), rank, weight: weightOf(topic) }
  })
}
