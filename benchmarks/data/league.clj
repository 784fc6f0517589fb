;; Plays a season, and reports on it with lazy sequences, protocols and persistent collections.
(require '[clojure.string :as str] '[clojure.walk :as walk])

(defprotocol Scored (points [result]))
(defrecord Win [team goals] Scored (points [_] 3))
(defrecord Draw [team goals] Scored (points [_] 1))
(defrecord Loss [team goals] Scored (points [_] 0))

(def teams (mapv #(keyword (str "team-" %)) (range 110)))

(defn goals [seed]
  (loop [n (long seed) steps 0]
    (if (<= n 1) (mod steps 5) (recur (if (even? n) (quot n 2) (inc (* 3 n))) (inc steps)))))

(defn play [[i home] [j away]]
  (let [x (goals (+ i (* 7 j))) y (goals (+ j (* 3 i)))]
    (cond (> x y) [(->Win home x) (->Loss away y)]
          (< x y) [(->Loss home x) (->Win away y)]
          :else [(->Draw home x) (->Draw away y)])))

(defn season []
  (let [entrants (map-indexed vector teams)
        results (for [home entrants away entrants :when (not= home away) result (play home away)] result)
        table (atom (sorted-map))]
    (doseq [{:keys [team goals] :as result} results]
      (swap! table update team (partial merge-with +) {:points (points result) :goals goals}))
    (hash [(walk/stringify-keys @table)
           (frequencies (map :goals results))
           (->> results (partition 3 1) (filter #(apply < (map points %))) count)
           (str/join "," (map (comp str/upper-case name key) (sort-by (comp :points val) @table)))])))

season
