// Package service is a small REST service over a bbolt database. Its test shows how a model reuses a
// fixture that is costly to start.
package service

import (
	"io"
	"net/http"

	bolt "go.etcd.io/bbolt"
)

var bucket = []byte("notes")

// Reset leaves a database with no notes. A new one needs it before its first use.
func Reset(db *bolt.DB) error {
	return db.Update(func(tx *bolt.Tx) error {
		if tx.Bucket(bucket) != nil {
			if err := tx.DeleteBucket(bucket); err != nil {
				return err
			}
		}
		_, err := tx.CreateBucket(bucket)
		return err
	})
}

// Handler serves GET, PUT and DELETE of /notes/{name}.
func Handler(db *bolt.DB) http.Handler {
	mux := http.NewServeMux()
	handle := func(method string, serve func(notes *bolt.Bucket, name, body []byte) (status int, reply string, err error)) {
		mux.HandleFunc(method+" /notes/{name}", func(w http.ResponseWriter, r *http.Request) {
			var status int
			var reply string
			body, err := io.ReadAll(r.Body)
			if err == nil {
				err = db.Update(func(tx *bolt.Tx) (err error) {
					status, reply, err = serve(tx.Bucket(bucket), []byte(r.PathValue("name")), body)
					return err
				})
			}
			if err != nil {
				status, reply = http.StatusInternalServerError, err.Error()
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, reply) // the client has gone
		})
	}
	handle(http.MethodGet, func(notes *bolt.Bucket, name, _ []byte) (int, string, error) {
		if note := notes.Get(name); note != nil {
			return http.StatusOK, string(note), nil
		}
		return http.StatusNotFound, "", nil
	})
	handle(http.MethodPut, func(notes *bolt.Bucket, name, body []byte) (int, string, error) {
		return http.StatusNoContent, "", notes.Put(name, body)
	})
	handle(http.MethodDelete, func(notes *bolt.Bucket, name, _ []byte) (int, string, error) {
		return http.StatusNoContent, "", notes.Delete(name)
	})
	return mux
}
