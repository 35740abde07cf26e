package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"flakeward/models"
	"flakeward/models/integration"
	"flakeward/models/notify"
)

const (
	queueWorkers = 6
	// gateWorkers is lower because each holds a database connection while it waits for GitHub or GitLab.
	gateWorkers  = 3
	pollInterval = 500 * time.Millisecond
	// deliveryTimeout bounds one attempt. An attempt cut off by a crash is taken up again after rescueAfter.
	deliveryTimeout = 25 * time.Second
	rescueAfter     = deliveryTimeout + time.Second
	// keepFailures is how long the metrics count a message that was given up.
	keepFailures = 24 * time.Hour
)

// Queue delivers the messages that transactions have queued.
type Queue struct {
	store   *models.Store
	workers *river.Workers
}

// NewQueue returns a queue that does nothing until it is started.
func NewQueue(store *models.Store, outbox *notify.Service, integrations *integration.Service) *Queue {
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker[notify.MessageJob]{deliver: outbox.Deliver, longestWait: 5 * time.Hour})
	river.AddWorker(workers, &worker[integration.DeliveryJob]{deliver: integrations.Deliver, longestWait: 5 * time.Hour})
	// Mail flows again soon after even a long outage.
	river.AddWorker(workers, &worker[notify.MailJob]{deliver: outbox.SendMail, longestWait: 5 * time.Minute})
	return &Queue{store: store, workers: workers}
}

// Start delivers until the function that it returns is called, which lets attempts in progress finish for a moment.
func (q *Queue) Start(ctx context.Context) (stop func(), err error) {
	client, err := river.NewClient(riverdatabasesql.New(q.store.Pool()), &river.Config{
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: {MaxWorkers: queueWorkers}, models.MailQueue: {MaxWorkers: queueWorkers}, models.GateQueue: {MaxWorkers: gateWorkers},
		},
		Workers: q.workers, Logger: slog.New(warningsOnly{q.store.Log.Handler()}),
		FetchPollInterval: pollInterval, JobTimeout: deliveryTimeout, RescueStuckJobsAfter: rescueAfter,
		CancelledJobRetentionPeriod: keepFailures, DiscardedJobRetentionPeriod: keepFailures,
	})
	if err == nil {
		err = client.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("start the delivery queue: %w", err)
	}
	return func() {
		for _, stop := range []func(context.Context) error{client.Stop, client.StopAndCancel} {
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
			_ = stop(grace)
			cancel()
		}
	}, nil
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
