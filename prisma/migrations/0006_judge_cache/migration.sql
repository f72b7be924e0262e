-- CreateTable
CREATE TABLE "JudgeCache" (
    "key" UUID NOT NULL,
    "caseKey" UUID NOT NULL,
    "traceKey" UUID,
    "passed" BOOLEAN NOT NULL,
    "reason" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "JudgeCache_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "JudgeCache_caseKey_idx" ON "JudgeCache"("caseKey");

-- CreateIndex
CREATE INDEX "JudgeCache_traceKey_idx" ON "JudgeCache"("traceKey");

-- CreateIndex
CREATE INDEX "JudgeCache_createdAt_idx" ON "JudgeCache"("createdAt");
