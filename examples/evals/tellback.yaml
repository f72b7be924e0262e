# Runs these cases against the shop assistant of `tellback demo`.
cases: cases.jsonl
target:
  type: http
  url: http://127.0.0.1:4381/answer
  body:
    question: '{{question}}'
  answerPath: answer
  toolCallsPath: tools
model: scripted-small
