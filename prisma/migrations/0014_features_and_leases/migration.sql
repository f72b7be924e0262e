-- AlterTable
ALTER TABLE "Canary" DROP COLUMN "leasedUntil";

-- CreateTable
CREATE TABLE "RankingFeatures" (
    "traceKey" UUID NOT NULL,
    "facts" TEXT NOT NULL,
    "words" BYTEA NOT NULL,

    CONSTRAINT "RankingFeatures_pkey" PRIMARY KEY ("traceKey")
);

-- CreateTable
CREATE TABLE "TaskLease" (
    "name" TEXT NOT NULL,
    "holder" UUID NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "TaskLease_pkey" PRIMARY KEY ("name")
);
