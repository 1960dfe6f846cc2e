import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.Random;
import weka.classifiers.*;
import weka.classifiers.rules.OneR;
import weka.classifiers.trees.J48;
import weka.core.*;

/**
 * Answers each line "file, learner, options, repeats" (tab-separated) with the leaves, nodes and training
 * errors on the whole file, and the least CPU seconds of that many 10-fold runs.
 */
public class WekaPeer {
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null; ) {
            String[] request = line.split("\t");
            Instances data = new Instances(new FileReader(request[0]));
            data.setClassIndex(data.numAttributes() - 1);
            Classifier learner = request[1].equals("J48") ? new J48() : new OneR();
            learner.setOptions(Utils.splitOptions(request[2]));
            double seconds = Double.POSITIVE_INFINITY;
            for (int left = Integer.parseInt(request[3]); left > 0; left--) {
                seconds = Math.min(seconds, tenFoldSeconds(learner, data));
            }
            learner.buildClassifier(data);
            Evaluation training = new Evaluation(data);
            training.evaluateModel(learner, data);
            double leaves = learner instanceof J48 ? ((J48) learner).measureNumLeaves() : 0;
            double nodes = learner instanceof J48 ? ((J48) learner).measureTreeSize() : 0;
            System.out.println(leaves + " " + nodes + " " + training.incorrect() + " " + seconds);
        }
    }

    /** This thread's time only, so that Java's compiler and garbage collector are not charged to Weka. */
    static double tenFoldSeconds(Classifier learner, Instances data) throws Exception {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        new Evaluation(data).crossValidateModel(learner, data, 10, new Random(1));
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
    }
}
