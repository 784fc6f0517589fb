package ctl

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/lungo-vm/lungo/internal/ctl/hprof/hproftest"
)

var screenshots = flag.String("screenshots", "", "save pictures of the console in this `directory`")

// browser is a page in headless Chromium. It fails the test on a script error or a request to elsewhere.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openConsole(t *testing.T, source string) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, err = exec.LookPath("chromium-browser")
	}
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("needs chromium")
	}
	must(t, err)
	address := serve(t, source)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 860),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(hangTimeout))
	ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx))
	must(t, chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("the page threw %v", e.ExceptionDetails)
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				t.Errorf("the page broke its policy: %s", e.Entry.Text)
			}
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, address) {
				t.Errorf("the page asked for %s", e.Request.URL)
			}
		}
	}))
	must(t, chromedp.Do(ctx, chromedp.Navigate(address)))
	return browser{t, ctx}
}

// find waits for an element that has some text, and then runs a script on it, as e.
func (b browser) find(selector, text, script string) {
	b.t.Helper()
	poll := fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q) && (%s, true))`, selector, text, script)
	for {
		found, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](
			fmt.Sprintf(`new Promise(done => setTimeout(done, 100)).then(() => %s)`, poll), chromedp.EvalAwaitPromise))
		if err != nil {
			b.t.Fatalf("waiting for %q in %s: %v", text, selector, err)
		}
		if problem, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](
			`document.querySelector("#injected") ? "a name became markup" : document.querySelector("#notice.error")?.textContent ?? ""`)); problem != "" {
			b.t.Fatalf("waiting for %q in %s: %s", text, selector, problem)
		}
		if found {
			return
		}
	}
}

func (b browser) see(selector, text string) {
	b.t.Helper()
	b.find(selector, text, "0")
}

func (b browser) click(selector, text string) {
	b.t.Helper()
	b.find(selector, text, `e.dispatchEvent(new MouseEvent("click", {bubbles: true}))`)
}

// look checks that the page follows the system's colours, and takes a picture in each if that is wanted.
func (b browser) look(name string) {
	b.t.Helper()
	grounds := map[string]bool{}
	for _, scheme := range []string{"light", "dark"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
			emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		must(b.t, err)
		ground, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("getComputedStyle(document.body).backgroundColor"))
		must(b.t, err)
		if grounds[ground] = true; *screenshots != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			must(b.t, err)
			must(b.t, os.WriteFile(filepath.Join(*screenshots, strings.ReplaceAll(b.t.Name(), "/", "-")+"-"+name+"-"+scheme+".png"), picture, 0o666))
		}
	}
	if len(grounds) != 2 {
		b.t.Errorf("the backgrounds are %v", grounds)
	}
}

func (m machine) testConsole(t *testing.T) {
	const markup = "<img src=x id=injected>"
	b := openConsole(t, m.start(t, "Showcase"))
	b.see("#subject", "Showcase")
	b.see(".chart.eden", "now")
	b.see(".card", "Interned strings")
	b.click("#collect", "")
	b.see(".chart .pause", map[bool]string{true: "Full", false: "full"}[m.isLungo])

	b.click("nav a", "Threads")
	b.see(".cycle", "Deadlock.pay"+faults(t, "Deadlock.java")[0])
	b.see("button.link", markup)
	b.click("button.link", "cashier")
	if m.isLungo {
		b.see(".frame[open] .current", "ReentrantLock.lock")
		b.see(".frame[open] td", "Deadlock$Account")
	} else {
		b.see(".note", "Deadlock$Account")
	}
	b.look("threads")

	b.click("#dump", "")
	b.see(".suspect h2", "Leak$Server.history")
	b.see("td", markup)
	b.click(".tree summary", "")
	b.see(".tree .tree", "")
	b.look("heap")

	b.click("nav a", "Profile")
	if m.isLungo {
		b.click("#record", "")
		b.see(".flame", markup)
		b.click(".flame g", "Showcase.render")
		b.see(".flame", "byte[]")
		b.look("profile")
	} else {
		b.see(".card", "Only Lungo")
	}
	b.click("nav a", "Memory")
	b.see(".chart.old", "now")
	b.look("memory")
}

func TestConsoleOnAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a dump & é.hprof")
	must(t, os.WriteFile(file, hproftest.Sample(), 0o600))
	b := openConsole(t, file)
	b.see(".suspect h2", "Leak.list")
	b.click(".tree summary", "class Leak")
	b.see(".tree .tree", "list: java.lang.Object[5]")
}
