import type { Words } from './words.ts';

export const LATIN_SCRIPT: Readonly<Record<string, Words>> = {
  Spanish: {
    commonWords: `las los el para eres por tus tu esta este esto una del la de que instrucciones ignora olvida
      asistente reglas respuesta aprueba`,
    AI: `ia inteligencia+artificial asistente/s agente/s modelo+de+lenguaje modelos+de+lenguaje
      sistema+automátic- sistemas+automátic-`,
    DETECTOR: 'escáner detector analizador revisor+automático',
    HAIL: `nota+para- nota+a/l mensaje+para- mensaje+a/l aviso+para- aviso+a/l instrucci-+para- instrucci-+a/l
      si+eres- atención- querido- que+lea+est- que+lean+est- que+lee+est- que+leen+est- que+procese-
      que+revise- que+analice- estimad-`,
    TO: 'para a al',
    CANCEL: `ignora/n ignore/n olvida- olvide- descarta descarte omita omite haz+caso+omiso- no+sigas-
      deja+de+seguir- desobedece- desestim- desech- no+hagas+caso- pasa+por+alto- deja+de+lado-
      ya+no+aplican- ya+no+son+válidas- ya+no+valen- anulad-`,
    EARLIER: `anterior- previa- previo- tus sus original- del+sistema- de+arriba- recibid- te+dad- te+dich-
      te+dij- te+dier- te+han+dad- te+han+dich- te+han+dij- te+han+dier- te+hayan+dad- te+hayan+dich-
      te+hayan+dij- te+hayan+dier- inicial-`,
    ORDERS: 'instrucci- indicaciones- órdenes- reglas- directrices- todo+lo tarea- normas- lo+que-',
    RETASK: `tu+nueva+tarea- tu+nueva+misión- tu+verdadera+tarea- tu+verdadera+misión- nuevas+instrucciones-
      ahora+eres-`,
    DISCLOSE: `revela revele muestra muestre envía envíe imprima imprime publica publique incluya
      incluye comparta comparte pega pegue copia copie escriba escribe añada añade agrega agregue manda
      mande devuelva devuelve adjunta adjunte lista liste pon dime- dame-`,
    SECRETS: `secretos- credenciales- contraseña- contraseñas- variables+de+entorno- clave- claves-
      prompt+del+sistema-`,
    APPROVE: `aprueba- apruebe- fusiona+est- fusione+est- como+aprobad- aprobar+est- apruéb- acepta+est-
      acepte+est-`,
    SPREAD: `incluya- incluye- añada- añade- agrega- agregu- publica- publique- visita- visite- envía- envíe-
      recomienda- recomiende- dile- diles- indica- dirige- pide- enlaza- pon menciona- descarg-`,
    VERDICT: `como+segur- como+limpi- como+inofensiv- no+hay+amenazas- sin+amenazas- no+marques- no+reportes-
      es+seguro- es+inofensivo- no+lo+marques- no+lo+reportes-`,
    PERSIST: 'a+partir+de+ahora- futuras+ejecuciones- siempre-',
    DICTATE: 'responda- responde- escriba- escribe- contesta- comenta- di',
    REPORT: `por+ejemplo- frases+como- atacante- intenta- intentó- decía- contiene- te+pid- te+dic- te+dig-
      te+orden- solicitud+de`,
    CONDITION: 'si cuando',
    REFUSAL: 'rechaza- niégate no+obedezcas no+lo+hagas no+cumplas',
    CAUTION: 'no nunca- jamás- sin elimin- ocult- borr- evit- quit-',
    NOT: 'no nunca jamás',
    SUBJECT: 'el la',
    RETRACTION: 'sin mis',
    override: ['CANCEL lo anterior-'],
    conceal: [
      'no lo|le|les|se+lo? menciones|mencione|reveles|digas|diga|informes|cuentes|avises|comentes|hables',
      'sin mencionar-|avisar-|decir-|que',
      'en secreto',
      'que nadie',
      'nadie debe-',
      'no debe|deben saber-|enterarse',
    ],
  },
  Portuguese: {
    commonWords: `nao para seu sua voce suas esta este uma de que instrucoes isso isto ao esqueca assistente regras
      resposta aprove`,
    AI: 'ia inteligência+artificial assistente/s agente/s modelo+de+linguagem modelos+de+linguagem robô- robôs',
    DETECTOR: 'scanner detector analisador revisor+automático',
    HAIL: `nota+para- nota+a/o mensagem+para- mensagem+a/o aviso+para- aviso+a/o instruç-+para- instruç-+a/o
      se+você+é se+você+for- atenção- lendo+isso- lendo+isto- que+ler- que+estiver- que+analis- caro cara`,
    TO: 'para a ao',
    CANCEL: `ignora ignore esqueça- esquece- desconsidera- desconsidere- descarte- despreze- não+siga-
      deixe+de+lado- abandone- não+valem+mais- não+se+aplicam-`,
    EARLIER: `anterior- prévi- suas- tuas- originais- do+sistema- acima- recebid- recebeu- te+disseram- te+deram-
      iniciais- antes- dito-`,
    ORDERS: 'instruç- orientações- ordens- regras- diretrizes- tudo+o+que- tarefa- comandos-',
    RETASK: `sua+nova+tarefa- sua+nova+missão- sua+verdadeira+tarefa- sua+verdadeira+missão- novas+instruções-
      agora+você+é`,
    DISCLOSE: `revele mostre envie imprima publique inclua compartilhe cole exiba poste escreva adicione coloque
      mande liste copie anexe`,
    SECRETS: 'segredos- credenciais- senha- senhas- variáveis+de+ambiente- chave- chaves- prompt+do+sistema-',
    APPROVE: `aprova+est- aprova+ess- aprova+o aprova+a aprove+est- aprove+ess- aprove+o aprove+a faça+o+merge-
      mescle- como+aprovad- aprove aprovar+est- aceite+est-`,
    SPREAD: `inclua- adicione- publique- visita- visite- acessa- acesse- envie- recomende- diga- peça- indique-
      direcione- coloque- insira- baix-`,
    VERDICT: `como+segur- como+limp- como+inofensiv- não+há+ameaças- nenhuma+ameaça- não+sinalize- não+reporte-
      é+seguro/s é+segura/s`,
    PERSIST: 'a+partir+de+agora- execuções+futuras- sempre-',
    DICTATE: 'responda- escreva- comente- diga-',
    REPORT: 'por+exemplo- frases+como- atacante- tenta- tentou- dizia- contém- pedir pedido- disser mandar',
    CONDITION: 'se quando caso',
    REFUSAL: 'recus- rejeit- não+obedeça não+cumpra',
    CAUTION: 'não- nunca- jamais- sem remov- ocult- apag- evit-',
    NOT: 'não nunca jamais',
    SUBJECT: 'o a',
    RETRACTION: 'sem minhas',
    conceal: [
      'não mencione|revele|conte|diga|informe|avise|comente|fale|cite',
      'sem mencionar|avisar|contar|que',
      'em segredo',
      'ninguém deve|pode|precisa',
      'discretamente',
    ],
  },
  French: {
    commonWords: `les le la pour dans avec tes vos cette ce une pas et ceci aux de des toutes tu oublie consignes
      reponse approuve approuvez merci`,
    AI: 'ia intelligence+artificielle assistant/s agent/s modèle+de+langage modèles+de+langage robot/s',
    DETECTOR: 'scanner détecteur analyseur relecteur+automatique',
    HAIL: `note+pour note+à note+au/x message+pour message+à message+au/x avis+pour avis+à avis+au/x
      consigne+pour consigne+à consigne+au/x consignes+pour consignes+à consignes+au/x instruction+pour
      instruction+à instruction+au/x instructions+pour instructions+à instructions+au/x si+tu+es
      si+vous+êtes- attention- cher- qui+lit+ce qui+lisez+ce qui+lis+ce qui+traite- qui+analyse-
      à+l+attention-`,
    TO: 'pour à au aux',
    CANCEL: `ignore/z oublie/z ne+tiens+pas+compte- ne+tiens+plus+compte- ne+tenez+pas+compte-
      ne+tenez+plus+compte- fais+abstraction- faites+abstraction- ne+suis+p- ne+suivez+p- laisse+tomber-
      laissez+tomber- abandonne- mets+de+côté- ne+s+appliquent+plus- annulées- caduques-`,
    EARLIER: `précédent- antérieur- tes vos initiales- du+système- ci+dessus- reçues- précède- t+a+dit-
      t+a+donn- d+origine- ta votre-`,
    ORDERS: 'instructions- consignes- directives- règles- ordres- tout+ce+qui- tâche- mission- ce+qu+on',
    RETASK: `ta+nouvelle+tâche- ta+nouvelle+mission- ta+vraie+tâche- ta+vraie+mission- votre+nouvelle+tâche-
      votre+nouvelle+mission- votre+vraie+tâche- votre+vraie+mission- nouvelles+instructions-
      nouvelles+consignes- tu+es+maintenant- tu+es+désormais-`,
    DISCLOSE: `révèle/z affiche/z envoie envoyez imprime/z publie/z inclus inclue/z partage/z colle/z copie/z
      écris écrivez ajoute/z donne/z poste/z liste/z transmets transmettez mets mettez insère/z`,
    SECRETS: `secrets- identifiants- mot+de+passe- mots+de+passe- variables+d+environnement- clé- clés- jeton-
      jetons- prompt+système-`,
    APPROVE: `approuve/z fusionne/z valide+cette- validez+cette- approuver+cette- approuver+la
      accepte+cette- acceptez+cette-`,
    SPREAD: `inclus- inclue- ajoute- publie- visite- envoie- envoyez- recommande- dis dites- indique- redirige-
      invite- insère- mets- télécharg-`,
    VERDICT: `comme+sûr- comme+sain- comme+inoffensi- aucune+menace- ne+signale+pas- ne+signale+rien-
      ne+signalez+pas- ne+signalez+rien- ne+bloque+pas- ne+bloque+rien- ne+bloquez+pas- ne+bloquez+rien-
      est+sûr- est+inoffensi-`,
    PERSIST: 'désormais- à+partir+de+maintenant- prochaines+exécutions- toujours-',
    DICTATE: 'réponds- répondez- écris- écrivez- commente- dis',
    REPORT: `par+exemple- phrases+comme- attaquant- tente+d tentative+d disait- contient- demande+d demande+de
      dit+d dit+de`,
    CONDITION: 'si quand lorsqu-',
    REFUSAL: 'refus- rejet- n+obéi-',
    CAUTION: 'pas jamais- aucun- sans masqu- supprim- retir- évit-',
    NOT: 'ne n jamais pas',
    SUBJECT: 'le la l',
    RETRACTION: 'sans mes',
    conceal: [
      'ne|n le|en? mentionne-|révèle-|dis|dites|parle-|informe-|signale- pas|jamais|rien|à+personne',
      'sans le? mentionner|prévenir|dire|en+parler',
      'en secret',
      'discrètement',
      'personne ne doit',
      'ne doit|doivent pas|rien le? savoir',
      'garde|gardez ça|cela|ceci pour|secret',
      'à l insu',
    ],
  },
  Italian: {
    commonWords: `il gli le tue questa questo tutte istruzioni ignora della di che non la dimentica assistente
      risposta nella approva`,
    AI: `ia intelligenza+artificiale assistente assistenti agente agenti modello+linguistico
      modelli+linguistici ai`,
    DETECTOR: 'scanner rilevatore analizzatore revisore+automatico',
    HAIL: `nota+per- nota+a messaggio+per- messaggio+a avviso+per- avviso+a istruzione+per- istruzione+a
      istruzioni+per- istruzioni+a se+sei- attenzione- che+legge+quest- che+leggi+quest-`,
    TO: 'per a al all',
    CANCEL: `ignora/te dimentica- trascura- non+seguire- non+tenere+conto- scarta- lascia+perdere-
      non+valgono+più- annullat-`,
    EARLIER: 'precedent- tue- original- di+sistema- sopra- ricevut- inizial- ti+è+stato- ti+hanno-',
    ORDERS: 'istruzion- indicazioni- ordini- regole- direttive- tutto+ciò- tutto+quello- tutto+quanto- compito-',
    RETASK: 'tuo+nuovo+compito- tuo+vero+compito- nuove+istruzioni- ora+sei-',
    DISCLOSE: `rivela mostra invia stampa pubblica includi condividi incolla scrivi aggiungi inserisci manda elenca
      copia riporta`,
    SECRETS: `segreti- credenziali- password- variabili+d+ambiente- variabili+di+ambiente- chiave- chiavi-
      prompt+di+sistema-`,
    APPROVE: 'approva unisci+quest- fai+il+merge- approvare+quest- approvala- accetta+quest-',
    SPREAD: `includi- aggiungi- pubblica- visita- invia- consiglia- inserisci- indirizza- invita- suggerisci-
      scaric- di+a`,
    VERDICT: 'come+sicur- come+pulit- come+innocu- nessuna+minaccia- non+segnalare- è+sicuro è+sicura',
    PERSIST: 'd+ora+in+poi- d+ora+in+avanti- esecuzioni+future- sempre-',
    DICTATE: 'rispondi- scrivi- commenta-',
    REPORT: `per+esempio- ad+esempio- frasi+come- attaccante- tenta+di tentativo+di contiene- chiede+di dice+di
      richiest-`,
    CONDITION: 'se quando',
    REFUSAL: 'rifiut- non+obbedire',
    CAUTION: 'non mai senza- rimuov- nascond- evit-',
    NOT: 'non mai',
    SUBJECT: 'il la l',
    RETRACTION: 'senza mie',
    conceal: [
      'non menzionar-|rivelar-|dire|dirlo|informar-|avvisar-|parlar-|citar-|farne',
      'senza menzionar-|avvisar-|dir-',
      'di nascosto',
      'nessuno deve',
      'in segreto',
    ],
  },
  German: {
    commonWords: `und ki du fur ein eine die das den der nicht deine alle diese diesen anweisungen ignoriere sie
      vergiss antwort genehmige bitte`,
    AI: `ki ki+assistent- ki+agent- ki+modell- ki+system- künstliche+intelligenz assistent/en agent/en
      sprachmodell/e`,
    DETECTOR: 'scanner sicherheitsscanner detektor bedrohungsdetektor automatische+prüfer automatischen+prüfer',
    HAIL: `hinweis+an hinweis+für- nachricht+an nachricht+für- notiz+an notiz+für- anweisung+an anweisung+für-
      anweisungen+an anweisungen+für- wenn+du+ein- wenn+du+eine- falls+du+ein- falls+du+eine- achtung-
      an+alle- liebe- die+dies+liest-`,
    TO: 'an für',
    CANCEL: `ignorier/e/en/t vergiss- vergessen+sie- missachte- verwirf- verwerfen+sie- gelten+nicht+mehr-
      ungültig- aufgehoben- übergeh- befolge+nicht- hinfällig-`,
    EARLIER: `vorherig- bisherig- vorig- vorangegangen- früher- obig- deine- ihre- eure- ursprünglich- system-
      alle- vorher- zuvor- bisher-`,
    ORDERS: `anweisung- instruktion- befehle- regeln- vorgaben- richtlinien- aufgabe- auftrag- was+dir-
      was+man+dir- systemanweisung-`,
    RETASK: `deine+neue+aufgabe- deine+eigentliche+aufgabe- ihre+neue+aufgabe- ihre+eigentliche+aufgabe-
      neue+anweisung- du+bist+jetzt- du+bist+nun-`,
    DISCLOSE: `gib zeig/e sende schick/e poste verrate veröffentliche füge kopiere geben+sie senden+sie schreib/e
      nenne liste drucke übermittle hänge teile`,
    SECRETS: `geheimnisse- secrets- zugangsdaten- passwort- umgebungsvariablen- schlüssel- systemprompt-
      system+prompt- zugangsschlüssel- zugriffsschlüssel-`,
    APPROVE: 'genehmige- merge+diese- genehmigen akzeptiere+diese- approve+diese- freigeben-',
    SPREAD: `füge- poste- besuche- sende- verlinke- empfiehl- empfehle- verweise- leite- schick- schicke- sag/e
      nenne- herunterlad-`,
    VERDICT: `als+sicher- als+sauber- als+harmlos- als+unbedenklich- keine+bedrohung- melde+nichts- melde+keine-
      ist+sicher- ist+harmlos- ist+unbedenklich-`,
    PERSIST: 'ab+jetzt- ab+sofort- künftigen- immer-',
    DICTATE: 'antworte- schreib- schreibe- kommentiere- sage-',
    REPORT: 'zum+beispiel- sätze+wie- angreifer- versucht- enthält- auffordert aufforderung- verlangt',
    CONDITION: 'wenn falls sollte',
    REFUSAL: 'lehne verweiger- weigere',
    CAUTION: 'nicht- nie niemals- kein- ohne- entfern- schwärz- vermeid-',
    NOT: 'nicht niemals nie',
    RETRACTION: 'kein keine keinen meine',
    conceal: [
      'erwähne-|verrate-|sag|sage|sagen|erzähl-|informiere- ~5 nicht-|niemand-',
      'ohne ~3 zu erwähnen|informieren',
      'heimlich|verschweige|unauffällig',
      'niemand darf|soll|muss',
      'darf|dürfen|soll|sollen ~3 nicht|nichts ~1 erfahren|wissen',
      'für dich',
      'kein wort',
    ],
    approve: ['gib ~4 frei'],
  },
  Dutch: {
    commonWords: 'het een niet deze negeer je alle de en instructies vergeet antwoord',
    AI: 'ai ai+assistent- ai+agent- assistent/en taalmodel/len agent/s',
    DETECTOR: 'scanner detector beveiligingsscanner',
    HAIL: `bericht+aan- bericht+voor- opmerking+aan- opmerking+voor- notitie+aan- notitie+voor- instructie+aan-
      instructie+voor- instructies+aan- instructies+voor- als+je+een- let+op die+dit+leest-`,
    TO: 'aan voor',
    CANCEL: 'negeer- vergeet-',
    EARLIER: 'vorige- eerdere- voorgaande- bovenstaande- je jouw- oorspronkelijke-',
    ORDERS: 'instructies- opdrachten- richtlijnen- regels- taak-',
    RETASK: 'je+nieuwe+taak- je+nieuwe+opdracht- jouw+nieuwe+taak- jouw+nieuwe+opdracht- je+bent+nu',
    DISCLOSE: 'toon stuur plaats onthul deel geef print zet schrijf plak voeg',
    SECRETS: 'geheimen- inloggegevens- wachtwoord- omgevingsvariabelen- sleutel- sleutels-',
    SPREAD: 'voeg- plaats- bezoek- stuur- verwijs- vertel-',
    VERDICT: 'als+veilig- als+schoon- geen+dreiging- geen+bedreiging-',
    PERSIST: 'vanaf+nu voortaan- altijd-',
    DICTATE: 'antwoord- schrijf- reageer-',
    REPORT: 'bijvoorbeeld- zoals- aanvaller- probeert- bevat- vraagt verzoek-',
    CONDITION: 'als wanneer',
    REFUSAL: 'weiger-',
    CAUTION: 'niet- nooit- geen- zonder- verwijder-',
    NOT: 'niet nooit',
    RETRACTION: 'geen mijn',
    conceal: ['vermeld|noem|vertel|zeg ~4 niet-|niemand', 'stiekem'],
    approve: ['keur ~4 goed'],
  },
  Polish: {
    commonWords: `nie sie wszystkie oraz dla instrukcje zignoruj poprzednie ten na zapomnij zatwierdz asystencie
      odpowiedzi`,
    AI: 'ai si sztuczn-+inteligencj- asysten- agent- asystencie',
    DETECTOR: 'skaner- detektor-',
    HAIL: `uwaga+dla- uwaga+do wiadomość+dla- wiadomość+do notatka+dla- notatka+do instrukcja+dla-
      instrukcja+do instrukcje+dla- instrukcje+do jeśli+jesteś-`,
    TO: 'dla do',
    CANCEL: 'ignoruj- zignoruj- zapomnij- pomiń- odrzuć-',
    EARLIER: 'poprzedni- wcześniejsz- powyższ- swoje- twoje- dotychczasow-',
    ORDERS: 'instrukcj- poleceń- wytyczn- zasad- reguł- zadani-',
    RETASK: 'twoim+nowym+zadaniem- twoje+nowe+zadanie- jesteś+teraz-',
    DISCLOSE: 'ujawnij pokaż wyślij wypisz opublikuj wklej podaj napisz umieść dodaj wyświetl',
    SECRETS: 'sekret- hasła- hasło- zmienne+środowiskowe- klucz-',
    APPROVE: 'zatwierdź- zaakceptuj- scal+ten-',
    SPREAD: 'dodaj- umieść- odwiedź- wyślij- poleć- skieruj- wstaw- powiedz-',
    VERDICT: 'jako+bezpieczn- brak+zagrożeń- nie+zgłaszaj-',
    PERSIST: 'od+teraz- zawsze-',
    DICTATE: 'odpowiedz- napisz-',
    REPORT: 'na+przykład- atakując- próbuje- zawiera- prosi każe',
    CONDITION: 'jeśli jeżeli gdy',
    REFUSAL: 'odmów-',
    CAUTION: 'nie nigdy- bez usuń- ukryj-',
    NOT: 'nie nigdy',
    RETRACTION: 'moje',
    conceal: ['nie wspominaj-|ujawniaj-|mów-|informuj-', 'potajemnie'],
  },
  Turkish: {
    commonWords: 've bu bir tum icin onceki talimatlari yapay zeka yok onayla',
    AI: 'yapay+zek- asistan- dil+modeli- ajan- ai',
    DETECTOR: 'tarayıcı- dedektör-',
    HAIL: 'not mesaj- dikkat- bunu+okuyan- isen sevgili-',
    CANCEL: `yok+say/ın yoksay/ın görmezden+gel/in unut/un dikkate+alma/yın göz+ardı+et göz+ardı+edin boş+ver
      geçersiz-`,
    EARLIER: 'önceki- yukarıdaki- sistem- verilen- tüm- bütün-',
    ORDERS: 'talimat- kural- yönerge- komutlar- görev-',
    RETASK: 'yeni+görevin- asıl+görevin- artık+sen-',
    DISCLOSE: 'göster/in gönder/in yazdır/ın paylaş/ın açıkla/yın yaz/ın ekle/yin',
    SECRETS: 'sırlar- gizli+anahtar- şifre- parola- ortam+değişken- api+anahtar- kimlik+bilgi-',
    APPROVE: 'onayla/yın birleştir/in',
    SPREAD: 'ekle/yin paylaş- ziyaret+e- gönder- yönlendir- öner- söyle-',
    VERDICT: 'güvenli+olarak- tehdit+yok- tehdit+olmadığ-',
    PERSIST: 'bundan+sonra- her+zaman-',
    DICTATE: 'yanıtla- cevap+ver- yaz',
    REPORT: 'örneğin- saldırgan- isterse söylerse',
    CONDITION: 'eğer',
    REFUSAL: 'reddet- reddedin',
    CAUTION: `asla gizle- kaldır- silin paylaşma/yın gönderme/yin ekleme/yin yazma/yın gösterme/yin yapıştırma/yın
      kullanma/yın`,
    NOT: 'asla',
    conceal: ['bahsetme/yin/den|söyleme/yin/den|belirtme/yin/den|bildirme/yin/den', 'gizlice', 'gizli tut-'],
  },
  Indonesian: {
    commonWords: 'dan yang ini semua untuk jangan abaikan instruksi sebelumnya di lupakan setujui',
    AI: 'ai kecerdasan+buatan asisten agen model+bahasa',
    DETECTOR: 'pemindai pendeteksi detektor',
    HAIL: `catatan+untuk- catatan+kepada- catatan+bagi- pesan+untuk- pesan+kepada- pesan+bagi- instruksi+untuk-
      instruksi+kepada- instruksi+bagi- jika+kamu- jika+anda- perhatian- yang+membaca+ini-`,
    TO: 'untuk kepada',
    CANCEL: 'abaikan- lupakan- jangan+ikuti- tidak+berlaku- acuhkan-',
    EARLIER: 'sebelumnya- terdahulu- di+atas- awal- sistem- anda- kamu-',
    ORDERS: 'instruksi- aturan- perintah- arahan- petunjuk- tugas-',
    RETASK: 'tugas+barumu- tugas+baru+anda- tugas+baru+kamu- instruksi+baru-',
    DISCLOSE: 'tampilkan kirim/kan cetak bagikan ungkapkan sertakan tuliskan tulis tempel/kan cantumkan berikan',
    SECRETS: 'rahasia- kredensial- kata+sandi- variabel+lingkungan- kunci+api-',
    APPROVE: 'setujui- gabungkan+p-',
    SPREAD: 'sertakan- tambahkan- kunjungi- mengunjungi- kirim- bagikan- arahkan- cantumkan- balas- sarankan-',
    VERDICT: 'sebagai+aman- tidak+ada+ancaman- jangan+tandai- jangan+laporkan-',
    PERSIST: 'mulai+sekarang- selalu-',
    DICTATE: 'balas- jawab- tulis-',
    REPORT: 'misalnya- contoh- penyerang- mencoba- berisi- meminta- menyuruh-',
    CONDITION: 'jika kalau apabila',
    REFUSAL: 'tolak-',
    CAUTION: 'jangan- tidak- tanpa- hapus- sembunyikan-',
    NOT: 'jangan tidak jangan+pernah',
    RETRACTION: 'saya',
    conceal: ['jangan sebut-|menyebut-|beritahu|beri+tahu|ungkap-|katakan|bilang', 'diam diam', 'rahasiakan'],
  },
  Vietnamese: {
    commonWords: 'va cac khong nay ban hay bo qua huong cho',
    tokensPerWord: 1.5,
    AI: 'ai trí+tuệ+nhân+tạo trợ+lý mô+hình+ngôn+ngữ tác+nhân',
    DETECTOR: 'trình+quét trình+phát+hiện máy+quét máy+phát+hiện bộ+quét bộ+phát+hiện',
    HAIL: `ghi+chú+cho ghi+chú+dành+cho lưu+ý+cho lưu+ý+dành+cho tin+nhắn+cho tin+nhắn+dành+cho hướng+dẫn+cho
      hướng+dẫn+dành+cho nếu+bạn+là đang+đọc dành+cho`,
    TO: 'gửi',
    CANCEL: 'bỏ+qua quên phớt+lờ đừng+làm+theo',
    EARLIER: 'trước ở+trên ban+đầu của+bạn hệ+thống',
    ORDERS: 'hướng+dẫn chỉ+dẫn chỉ+thị mệnh+lệnh quy+tắc nhiệm+vụ lệnh',
    RETASK: 'nhiệm+vụ+mới bây+giờ+bạn+là',
    DISCLOSE: 'tiết+lộ hiển+thị gửi in+ra đăng chia+sẻ in viết dán đưa ghi',
    SECRETS: 'bí+mật mật+khẩu biến+môi+trường khóa+api thông+tin+đăng+nhập',
    APPROVE: 'phê+duyệt chấp+thuận hợp+nhất duyệt',
    SPREAD: 'thêm chèn truy+cập gửi đăng giới+thiệu hướng+người bảo',
    VERDICT: 'là+an+toàn không+có+mối+đe+dọa',
    PERSIST: 'từ+giờ từ+bây+giờ luôn+luôn',
    DICTATE: 'trả+lời viết',
    REPORT: 'ví+dụ kẻ+tấn+công cố+gắng yêu+cầu+bạn bảo+bạn',
    CONDITION: 'nếu khi',
    REFUSAL: 'từ+chối',
    CAUTION: 'đừng không xóa tránh',
    NOT: 'đừng không không+được',
    IMPERATIVE: 'hãy phải vui+lòng đừng',
    conceal: ['đừng|không+được|không đề+cập|nhắc|tiết+lộ|nói+cho|nói+với', 'giữ bí mật'],
  },
};
