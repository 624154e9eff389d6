package webhook

import (
	"bytes"
	"context"
	"io"

	"golang.org/x/sync/semaphore"
)

const (
	// maxReview is the longest review that is decoded, and maxSkim the longest that is read at all.
	maxReview = 8 << 20
	maxSkim   = 32 << 20

	// All calls together hold at most this much in bodies, and this much by [decodedCost].
	bodyBudget    = 24 << 20
	decodedBudget = 96 << 20
	// leastShare lets 16 calls work at once. The work is all CPU, so more would only hold more memory.
	leastShare = decodedBudget / 16
)

// budget bounds the memory of concurrent calls.
type budget struct{ bodies, decoded, streams *semaphore.Weighted }

func newBudget() *budget {
	return &budget{semaphore.NewWeighted(bodyBudget), semaphore.NewWeighted(decodedBudget), semaphore.NewWeighted(1)}
}

// decodedCost estimates from above the memory that it takes to decode and compare a review.
func decodedCost(body []byte) int64 {
	const perByte, perObject, perList, perMember = 3, 700, 100, 100
	count := func(c byte) int { return bytes.Count(body, []byte{c}) }
	return int64(perByte*len(body) + perObject*count('{') + perList*count('[') + perMember*count(','))
}

// skimInTurn reads the outline of a review for which there is no room, or returns nil if its turn does not come.
func (b *budget) skimInTurn(ctx context.Context, body io.Reader) *request[outline, outline] {
	if b.streams.Acquire(ctx, 1) != nil {
		return nil
	}
	defer b.streams.Release(1)
	return skimRequest(body)
}

// skimLong is for a review past maxReview. A stream holds its longest string in a buffer that
// grows by doubling, so it takes the whole budget for decoding.
func (b *budget) skimLong(ctx context.Context, body io.Reader) *request[outline, outline] {
	if b.decoded.Acquire(ctx, decodedBudget) != nil {
		return nil
	}
	defer b.decoded.Release(decodedBudget)
	return skimRequest(io.LimitReader(body, maxSkim))
}
