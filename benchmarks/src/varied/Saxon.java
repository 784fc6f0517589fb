package varied;

import harness.Harness;
import java.io.File;
import java.io.StringWriter;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.s9api.Processor;
import net.sf.saxon.s9api.XsltExecutable;

/** Compiles a style sheet once, and then parses and transforms a document repeatedly. */
public final class Saxon {
    public static void main(String[] args) throws Exception {
        Processor processor = new Processor(false);
        XsltExecutable style = processor.newXsltCompiler().compile(new StreamSource(new File(args[1])));
        Harness.measure(40, 15, () -> {
            StringWriter html = new StringWriter();
            style.load30().applyTemplates(new StreamSource(new File(args[0])), processor.newSerializer(html));
            return html.toString().hashCode();
        });
    }
}
