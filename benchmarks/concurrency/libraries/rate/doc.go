// Package rate has a model of the rate limiter golang.org/x/time/rate.
package rate
