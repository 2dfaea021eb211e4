package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const (
	metricsNamespace = "function_sync_waves"
	scrapeTimeout    = 30 * time.Second
)

// Metrics count calls. No label names an XR, so the series stay few.
type Metrics struct {
	registry *prometheus.Registry
	grpc     *grpcprom.ServerMetrics

	outcomes          *prometheus.CounterVec
	render            prometheus.Histogram
	hits, misses      prometheus.Counter
	queued, cacheSize prometheus.Gauge
}

// NewMetrics returns Metrics with a registry of their own.
func NewMetrics() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), grpc: grpcprom.NewServerMetrics()}
	m.registry.MustRegister(m.grpc, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	add := promauto.With(m.registry)
	m.outcomes = add.NewCounterVec(prometheus.CounterOpts{
		Namespace: metricsNamespace, Name: "outcomes_total",
		Help: "Calls, by the reason of WavesReady, or Fatal, or Rendered for a step without waves.",
	}, []string{"reason"})
	m.render = add.NewHistogram(prometheus.HistogramOpts{
		Namespace: metricsNamespace, Name: "render_duration_seconds",
		Help:    "Time that a call took to render.",
		Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5},
	})
	lookups := add.NewCounterVec(prometheus.CounterOpts{
		Namespace: metricsNamespace, Name: "template_cache_lookups_total",
		Help: "Calls, by whether their template was already compiled.",
	}, []string{"result"})
	m.hits, m.misses = lookups.WithLabelValues("hit"), lookups.WithLabelValues("miss")
	m.cacheSize = add.NewGauge(prometheus.GaugeOpts{
		Namespace: metricsNamespace, Name: "template_cache_bytes",
		Help: "Memory that compiled templates take.",
	})
	m.queued = add.NewGauge(prometheus.GaugeOpts{
		Namespace: metricsNamespace, Name: "queued_calls",
		Help: "Calls that wait to be admitted.",
	})
	return m
}

// Observe counts one call of the function.
func (m *Metrics) Observe(outcome string) { m.outcomes.WithLabelValues(outcome).Inc() }

// ObserveHit counts the rendering of a template that was already compiled.
func (m *Metrics) ObserveHit(render time.Duration) {
	m.render.Observe(render.Seconds())
	m.hits.Inc()
}

// ObserveMiss counts the rendering of a template that had to be compiled, after
// which the cache holds that many bytes.
func (m *Metrics) ObserveMiss(render time.Duration, cacheSize int64) {
	m.render.Observe(render.Seconds())
	m.misses.Inc()
	m.cacheSize.Set(float64(cacheSize))
}

// Publish answers scrapes at address, on any path, until stop is called. A
// failure is only logged: Crossplane needs the function, not its metrics.
func (m *Metrics) Publish(ctx context.Context, address string, log *slog.Logger) (stop func()) {
	failed := func(err error) { log.Warn("Serving without metrics", "error", err.Error()) }
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		failed(err)
		return func() {}
	}
	scrapes := &http.Server{Handler: m.handler(), ReadHeaderTimeout: scrapeTimeout}
	go func() {
		if err := scrapes.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			failed(err)
		}
	}()
	return func() { _ = scrapes.Close() }
}

func (m *Metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
