package paper

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/klippa-app/go-pdfium"
	wasm "github.com/klippa-app/go-pdfium/experimental/wazy"
	"github.com/samyfodil/wazy"
	"github.com/samyfodil/wazy/api"
)

const (
	// maxMemory is what PDFium may use for one PDF.
	maxMemory = 256 << 20
	// maxIdleMemory is the most that a sandbox may hold between PDFs. WebAssembly never gives memory back.
	maxIdleMemory = 48 << 20
)

var errMemory = fmt.Errorf("is past the limit of %d MiB of memory for a PDF", maxMemory>>20)

// A sandbox is PDFium running as WebAssembly, with no files, no network and limited memory. It reads one PDF at a time.
//
// The runtime is wazy, a fork of wazero, because wazero 1.12 runs five times slower once it must be able to interrupt a call.
type sandbox struct {
	pdfium.Pdfium
	// Each sandbox has a pool of its own, since only a pool's context interrupts a call without closing the module under it.
	pool      pdfium.Pool
	interrupt context.CancelFunc
	memory    *sandboxMemory
}

// idleSandboxes are kept for the next PDFs, since starting one takes longer than reading an invoice.
var idleSandboxes = make(chan *sandbox, runtime.GOMAXPROCS(0))

// takeSandbox returns a sandbox for the caller to release or close.
func takeSandbox() (*sandbox, error) {
	select {
	case s := <-idleSandboxes:
		return s, nil
	default:
	}
	cache, err := compiledPDFium()
	if err != nil {
		return nil, err
	}
	s := &sandbox{memory: &sandboxMemory{}}
	ctx := api.WithMemoryAllocator(context.Background(), s.memory)
	ctx, s.interrupt = context.WithCancel(ctx)
	s.pool, err = newPool(ctx, cache)
	if err != nil {
		return nil, err
	}
	s.Pdfium, err = s.pool.GetInstanceWithContext(ctx)
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// release keeps a sandbox for the next PDF, if it is small and there is room.
func (s *sandbox) release() {
	if len(s.memory.bytes) <= maxIdleMemory {
		select {
		case idleSandboxes <- s:
			return
		default:
		}
	}
	s.close()
}

func (s *sandbox) close() {
	s.interrupt()
	if s.Pdfium != nil {
		_ = s.Kill() // closing it would call into a PDFium that may be broken
	}
	_ = s.pool.Close()
	if len(s.memory.bytes) > maxIdleMemory { // or a run of large PDFs would pile up ahead of the collector
		s.memory.bytes, s.Pdfium, s.pool = nil, nil, nil
		debug.FreeOSMemory()
	}
}

// sandboxMemory is a sandbox's memory. The runtime's own limit would not tell that it had been reached.
type sandboxMemory struct {
	bytes     []byte
	exhausted bool
}

func (m *sandboxMemory) Allocate(_, _ uint64) api.LinearMemory { return m }

func (m *sandboxMemory) Reallocate(size uint64) []byte {
	if size > maxMemory {
		m.exhausted = true
		return nil
	}
	if size > uint64(cap(m.bytes)) {
		room := size + size/8
		if size > maxIdleMemory { // growing by steps would leave more in copies than it saves
			room = maxMemory
		}
		m.bytes = append(make([]byte, 0, room), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *sandboxMemory) Free() {}

func newPool(ctx context.Context, cache wazy.CompilationCache) (pdfium.Pool, error) {
	return wasm.Init(wasm.Config{
		Context:  ctx,
		MaxTotal: 1,
		FSConfig: wazy.NewFSConfig(), // the default is the whole file system
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazy.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | api.CoreFeatureExceptionHandling).
			WithCompilationCache(cache),
	})
}

// compiledPDFium compiles PDFium when the first PDF is met. That takes seconds, so the user's cache folder keeps the result.
var compiledPDFium = sync.OnceValues(func() (wazy.CompilationCache, error) {
	if base, err := os.UserCacheDir(); err == nil {
		if cache, err := compileInto(filepath.Join(base, "seam", "pdfium")); err == nil {
			return cache, nil
		}
	}
	return compile(wazy.NewCompilationCache())
})

// compileInto uses dir as the cache, and empties it if it is damaged. It holds machine code, so nobody else may write to it.
func compileInto(dir string) (wazy.CompilationCache, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !isPrivate(info) {
		return nil, os.ErrPermission
	}
	cache, err := wazy.NewCompilationCacheWithDir(dir)
	if err == nil {
		cache, err = compile(cache)
	}
	if err != nil {
		_ = os.RemoveAll(dir) // the next run fills it again
	}
	return cache, err
}

// compile leaves a pool open, with no instance, which keeps the compiled code in the cache while sandboxes come and go.
// It uses one core, since each further one takes another 50 MB.
func compile(cache wazy.CompilationCache) (wazy.CompilationCache, error) {
	_, err := newPool(api.WithCompilationWorkers(context.Background(), 1), cache)
	// Compiling leaves 300 MB in pools, which the collector would let double. It takes two collections to empty a pool.
	runtime.GC()
	debug.FreeOSMemory()
	return cache, err
}
